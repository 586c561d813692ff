"""From a color back to tonals: ink limits, black generation and the solver."""
