"""The runtime: values, containers and calls, written in the machine-word language of `translate.words`."""
