"""Parts of a shop's settings that have rules of their own: its days, shifts and equipment."""
