"""What the user asked for, read and checked: rules, counts, values to vary and playtest files."""
