"""Playing the runs that a question needs: on threads, in processes or on a cluster."""
