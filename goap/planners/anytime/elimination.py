"""Action elimination (Nakhost and Müller, 2010): dropping the steps that a plan can do without."""

from goap.planners.anytime.task import Node, SearchTask, Working


def without_needless_steps(task: SearchTask, end: Node) -> Working[Node]:
    """Try the plan without each step in turn, and without those that then fail."""
    nodes, path, position = end.lineage(), end.path(), 0
    once = twice = 0
    for index in path:
        gains = task.operators[index].may_gain
        once, twice = once | gains, twice | once & gains
    only_once = task.goal & ~task.root.state & ~twice
    while position < len(path):
        index, shorter = path[position], None
        is_repeat = position > 0 and path[position - 1] == index
        if not is_repeat and not task.operators[index].may_gain & only_once:
            rest = path[position + 1 :]
            shorter = yield from task.follow(nodes[position], rest, end.cost, skipping=True)
        if shorter is None:
            position += 1
        else:
            task.offer(end := shorter)
            nodes, path = end.lineage(), end.path()
    return end
