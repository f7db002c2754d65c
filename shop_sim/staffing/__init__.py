"""Who is at work when. The clock only changes what an employee wants: they plan the rest."""

from shop_sim.staffing.roster import Roster

__all__ = ["Roster"]
