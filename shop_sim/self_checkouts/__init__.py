"""What a hall's self-checkouts add: a second way for customers to pay, and the job of helping."""

from goap import Sensor
from shop_sim.hall import Hall
from shop_sim.self_checkouts.choosing import GLANCE_PERIOD, QueueWatch
from shop_sim.self_checkouts.helping import HelpCustomer, Helping
from shop_sim.self_checkouts.paying import paying_actions


def add_self_checkouts(hall: Hall) -> None:
    """A hall with no machines is left as it is."""
    if hall.self_checkout_queue is None:
        return
    watch = QueueWatch(hall, hall.self_checkout_queue)
    hall.checkout_sensors.append(Sensor(watch.compare_queues, period=GLANCE_PERIOD))
    hall.customer_actions.update((task.name, task) for task in paying_actions(hall, watch))
    job = Helping(hall)
    action = HelpCustomer(job)
    hall.jobs[job.name], hall.employee_goals[job.name] = job, job.goal
    hall.employee_actions[action.name] = action
