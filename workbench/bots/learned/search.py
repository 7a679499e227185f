"""Search on top of the network: PUCT over what each seat sees, from a fresh guess at the game for each simulation.

Nodes are views, so the search branches on chance and meets transpositions. Where nothing is hidden or rolled, it also
proves results. Where the searcher holds secrets, the others just follow the network: were they to search too, they
would learn to play against its very hand.
"""

from __future__ import annotations

import math

from workbench.bots.learned.agent import draw, next_seed, sample, uniform
from workbench.bots.learned.beliefs import believed_world, enter_world, weigh_worlds
from workbench.bots.learned.history import PATH, History, latest_of_turn, play
from workbench.bots.learned.network import POINTS, WIN, decay
from workbench.bots.learned.observation import holds_secrets, view_digest
from workbench.bots.learned.outcomes import final_values, utility
from workbench.bots.learned.player import LOOSE, MOST_WORLDS, Player, policy, purified_choice, read_values
from workbench.bots.learned.tree import DEEPEST, NO_NODE, add_node, clear, find, is_settled, select
from workbench.engine import header, ops
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

_FREE_DESCENTS = 8  # a simulation that meets nothing new is cheap, and counts as one in so many
_EXPLORATION = 1.5  # in standard deviations of the outcomes
_FLATTENING, _FLOOR = 0.6, 0.03  # priors are its chances to that power, with that much more shared evenly
_CAUTION = 0.6  # in a mix, a gain of so many standard deviations multiplies an option's odds by e
_AS_GOOD = 0.01  # for variety's sake it may take an option that looks this much worse than the most tried
_LONGEST_FOLLOWING = 5  # new nodes
_GOLDEN = 0.6180339887498949  # its multiples spread evenly


def search_choice(player: Player, tries_all: bool) -> int:
    """It leaves each option's value and trials in the player. `tries_all` shares half of the work evenly."""
    agent, tree, table = player.agent, player.tree, player.table
    seat, options = ops.read(table, header.PLAYER), ops.read(table, header.COUNT)
    is_secretive = ops.read(table, header.SEALED) != 0 or holds_secrets(agent.schema, table, seat)
    clear(tree)
    root = _expand(player, table, player.history, _name(player, table, player.history))
    worlds = min(MOST_WORLDS, 8 + player.simulations // 2) if agent.schema.has_secrets else 1
    weigh_worlds(player, worlds)
    expected = utility(player.aim, tree.values, 2 * seat)
    luck, offset, done, spent, squares = next_seed(agent), uniform(agent), 0, 0, 0.01
    while (spent < player.simulations * _FREE_DESCENTS or (tries_all and done < options)) and not agent.halt[0]:
        exploration = _EXPLORATION * math.sqrt(squares / (1 + done))
        is_even = tries_all and (done < options or 2 * spent < player.simulations * _FREE_DESCENTS)
        option = done % options if is_even else select(tree, root, options, expected, exploration)
        if option < 0 or (tree.is_solved[root] and not is_even):
            break
        # The nth trial of every option meets the same cards and rolls, so that luck cancels between them.
        trial, passes = tree.trials[option], agent.network.passes
        quantile = offset + trial * _GOLDEN
        enter_world(player, believed_world(player, worlds, quantile - int(quantile)), mix(luck ^ trial))
        stream, agent.rng = agent.rng, mix(luck ^ trial ^ 1 << 40)
        _back_up(player, _descend(player, option, is_secretive, exploration))
        agent.rng = stream
        surprise = utility(player.aim, player.outcome, 2 * seat) - expected
        done, squares = done + 1, squares + surprise * surprise
        spent += _FREE_DESCENTS if agent.network.passes > passes else 1
    chosen = _best(player, seat, options)
    if is_secretive and (player.purity < LOOSE or agent.schema.has_teams):
        return _mixed_choice(player, options, math.sqrt(squares / (1 + done)))
    return chosen


def _name(player: Player, machine: Machine, history: History) -> int:
    seat, turn = ops.read(machine, header.PLAYER), ops.read(machine, header.TURN)
    return mix(view_digest(player.agent.schema, machine, seat) ^ latest_of_turn(history, seat, turn, PATH))


def _expand(player: Player, machine: Machine, history: History, name: int) -> int:
    """A new node, whose values are also left as the outcome."""
    agent, count = player.agent, ops.read(machine, header.COUNT)
    policy(player, machine, history, _FLATTENING)
    for option in range(count):
        if agent.chances[option] > 0:
            agent.chances[option] += _FLOOR / count
    node = add_node(player.tree, name, count, agent.chances)
    read_values(player, count)
    _keep_outcome(player, node)
    return node


def _keep_outcome(player: Player, node: int) -> None:
    width = 2 * player.agent.schema.seats
    for place in range(width if node != NO_NODE else 0):
        player.tree.values[node * width + place] = player.outcome[place]


def _take_outcome(player: Player, node: int) -> None:
    width = 2 * player.agent.schema.seats
    for place in range(width):
        player.outcome[place] = player.tree.values[node * width + place]


def _descend(player: Player, option: int, is_secretive: bool, exploration: float) -> int:
    """Play a root option, then follow the tree until it leaves an outcome. Returns the length of the path."""
    agent, tree, world = player.agent, player.tree, player.world
    searcher, width = ops.read(world, header.PLAYER), 2 * agent.schema.seats
    node, depth, seat, count, is_new = 0, 0, searcher, ops.read(world, header.COUNT), 0
    turn, kind, is_following = ops.read(world, header.TURN), ops.option_word(world, 0, 0), agent.schema.has_secrets != 0
    _take_outcome(player, node)
    for _ in range(DEEPEST):
        is_searched = depth == 0 or not (is_new or _plays_as_usual(world, searcher, is_secretive))
        is_sure = not (agent.schema.has_secrets or ops.read(world, header.SEALED))
        edge, luck = tree.first_edges[node] + option, ops.read(world, header.RNG)
        if is_searched:
            tree.path_nodes[depth], tree.path_edges[depth] = node, edge
            tree.path_seats[depth], tree.path_options[depth] = seat, count
            depth += 1
        count = play(player.line, agent.schema, world, option)
        for _ in range(DEEPEST):
            if count == 1:
                count = play(player.line, agent.schema, world, 0)
        agent.steps += 1
        seat, passes = ops.read(world, header.PLAYER), agent.network.passes
        node = tree.children[edge] if tree.children[edge] != NO_NODE else _node_at(player, count)
        if is_sure and luck == ops.read(world, header.RNG) and not ops.read(world, header.SEALED):
            tree.children[edge] = node
        if node == NO_NODE:
            break
        _take_outcome(player, node)
        if count == 0 or tree.is_solved[node] or _is_on_path(player, node, depth):
            break
        is_new += agent.network.passes > passes
        # What follows from the root's option is played out, so that all options are judged at like points.
        is_own = seat == searcher and ops.read(world, header.TURN) == turn and ops.option_word(world, 0, 0) != kind
        is_following = is_following and is_own and is_new <= _LONGEST_FOLLOWING
        if (is_new and is_following) or _plays_as_usual(world, searcher, is_secretive):
            option = _usual_choice(player, node, count)
        elif is_new:
            break
        else:
            option = select(tree, node, count, utility(player.aim, tree.values, node * width + 2 * seat), exploration)
            if option < 0:
                _solve(player, node, count, seat)
                _take_outcome(player, node)
                break
    return depth


def _plays_as_usual(world: Machine, searcher: int, is_secretive: bool) -> bool:
    return ops.read(world, header.SEALED) != 0 or (is_secretive and ops.read(world, header.PLAYER) != searcher)


def _node_at(player: Player, count: int) -> int:
    """Of the world as it now is. Even with NO_NODE, when the tree is full, there is an outcome."""
    agent, tree, world = player.agent, player.tree, player.world
    if count:
        name = _name(player, world, player.line)
        node = find(tree, name)
        return node if node != NO_NODE else _expand(player, world, player.line, name)
    final_values(agent, player.aim, world, player.outcome)
    name = 1
    for place in range(2 * agent.schema.seats):
        name = mix(name ^ int(player.outcome[place] * 1e12))
    node = find(tree, name)
    if node == NO_NODE:
        node = add_node(tree, name, 0, agent.chances)
        _keep_outcome(player, node)
    return node


def _is_on_path(player: Player, node: int, depth: int) -> bool:
    found = False
    for step in range(depth):
        found = found or player.tree.path_nodes[step] == node
    return found


def _usual_choice(player: Player, node: int, count: int) -> int:
    """Priors are flatter than its play, and squaring them undoes that."""
    agent, first = player.agent, player.tree.first_edges[node]
    for option in range(count):
        agent.chances[option] = player.tree.priors[first + option] * player.tree.priors[first + option]
    return sample(agent, agent.chances, count)


def _back_up(player: Player, depth: int) -> None:
    tree = player.tree
    for step in range(depth - 1, -1, -1):
        node, edge, seat = tree.path_nodes[step], tree.path_edges[step], tree.path_seats[step]
        tree.visits[node] += 1
        tree.trials[edge] += 1
        tree.sums[edge] += utility(player.aim, player.outcome, 2 * seat)
        tree.wins[edge] += player.outcome[2 * seat + (POINTS if player.plays_for_score else WIN)]
        if is_settled(tree, edge):
            _solve(player, node, tree.path_options[step], seat)
            if tree.is_solved[node]:
                _take_outcome(player, node)


def _solve(player: Player, node: int, options: int, seat: int) -> None:
    """A node is solved by an option that surely wins outright, or once all its options are known.

    `is_solved` counts the decisions to the end, so that a won game is brought to one.
    """
    tree, width, best, is_open = player.tree, 2 * player.agent.schema.seats, NO_NODE, False
    for edge in range(tree.first_edges[node], tree.first_edges[node] + options):
        if tree.priors[edge] > 0 and not is_settled(tree, edge):
            is_open = True
        elif tree.priors[edge] > 0 and (best == NO_NODE or _exact(player, edge, seat) > _exact(player, best, seat)):
            best = edge
    if best == NO_NODE:
        return
    child = tree.children[best]
    if not is_open or (tree.values[child * width + 2 * seat + WIN] == 1.0 and player.aim.win_weight > 0):
        tree.is_solved[node] = tree.is_solved[child] + 1
        for place in range(width):
            tree.values[node * width + place] = tree.values[child * width + place]


def _exact(player: Player, edge: int, seat: int) -> float:
    """Of a settled edge. The win comes before any points; then a win is taken soon, and a loss put off."""
    tree, child = player.tree, player.tree.children[edge]
    at = (child * player.agent.schema.seats + seat) * 2
    if player.aim.win_weight == 0:
        return utility(player.aim, tree.values, at)
    haste = 1e-4 * tree.is_solved[child] * (0.5 - tree.values[at + WIN])
    return tree.values[at + WIN] + haste + 1e-5 * player.aim.points_weight * tree.values[at + POINTS]


def _best(player: Player, seat: int, options: int) -> int:
    """The root's edges are numbered as its options are."""
    agent, tree, which = player.agent, player.tree, POINTS if player.plays_for_score else WIN
    most, leader, proven, ties = 0, -1, -1, 0
    for option in range(options):
        trials, mean = tree.trials[option], tree.wins[option] / max(1, tree.trials[option])
        if is_settled(tree, option):
            mean = tree.values[(tree.children[option] * agent.schema.seats + seat) * 2 + which]
            gain = _exact(player, option, seat) - _exact(player, proven, seat) if proven >= 0 else 1.0
            ties = 1 if gain > 0 else ties + (gain == 0)
            if gain >= 0 and tree.priors[option] > 0 and draw(agent, ties) == 0:
                proven = option
        elif tree.priors[option] > 0 and (trials > most or leader < 0):
            most, leader = trials, option
        player.trials[option] = trials
        player.values[option] = player.aim.centre + player.aim.spread * mean if player.plays_for_score else mean
    if leader < 0 or tree.is_solved[0] or (proven >= 0 and player.values[proven] > player.values[leader]):
        player.trials[proven] = tree.visits[0] + 1  # it needed few, but is the likeliest choice
        return proven
    for option in range(options):
        share = tree.trials[option] / most if most and not is_settled(tree, option) else 1.0 * (option == leader)
        shortfall = (tree.sums[leader] / most - tree.sums[option] / max(1, tree.trials[option])) if most else 0.0
        is_as_good = tree.priors[option] > 0 and shortfall <= _AS_GOOD
        agent.chances[option] = share * share * share * share if is_as_good else 0.0
    return sample(agent, agent.chances, options)


def _mixed_choice(player: Player, options: int, spread: float) -> int:
    """Its learned mix, leaning towards what did better.

    Always to take the best would make it easy for rivals to read, and hard for partners, who go by its habits.
    """
    agent, tree, whole, best = player.agent, player.tree, 0.0, -math.inf
    policy(player, player.table, player.history, 1.0)
    for option in range(options):
        whole += tree.sums[option]
    for option in range(options):
        agent.preferences[option] = (tree.sums[option] + 4 * whole / max(1, tree.visits[0])) / (tree.trials[option] + 4)
        best = max(best, agent.preferences[option])
    for option in range(options):
        agent.chances[option] *= decay((best - agent.preferences[option]) / (_CAUTION * spread))
    return purified_choice(player, options, player.purity)
