"""The actions and goals from which employees and customers make their plans."""
