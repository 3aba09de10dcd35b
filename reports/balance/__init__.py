"""The sections that only a balance report has, because they draw on several of its parts."""
