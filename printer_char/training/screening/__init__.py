"""What is wrong with a chart: misreads to set aside, and faults for which it is refused."""
