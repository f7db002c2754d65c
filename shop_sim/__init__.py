"""A shop whose employees and customers are all driven by plans."""
