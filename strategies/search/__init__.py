"""Strategies that know only the rules, and look ahead."""
