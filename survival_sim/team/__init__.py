"""A team with a leader, who passes on what its members have seen and hands out goals."""
