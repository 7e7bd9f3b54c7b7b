"""One run of the ant colony (Tchechmedjiev, Goulian and Schwab, 3.2). docs/ant-colony.md explains each rule."""

import math
from typing import Any

import numpy as np

from polyseme.storage.kernels import kernel
from polyseme.voices.ants.habitat import NOWHERE, Colony, Habitat, Rules
from polyseme.voices.chance import scramble

COLLAPSE = 0.05
"""A bridge falls when its pheromone is less than this share of one deposit."""

# Nothing here allocates. Without `_nrt=False`, counting references to the arrays takes most of the time.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_rule = kernel(forceinline=True, **_OPTIONS)
_scramble = _rule(scramble)


@_rule
def birth_probability(energy: float) -> float:
    return 0.5 + math.atan(energy) / math.pi


@_rule
def bridge_probability(similarity: float, reluctance: float) -> float:
    return similarity / (similarity + reluctance)


@_rule
def step_weight(share: float, pheromone: float, returning: bool) -> float:
    """`share` is of the neighbours' energy when exploring, and of their smell when returning."""
    return share + (pheromone if returning else 1 - pheromone)


@kernel(**_OPTIONS)
def live(habitat: Habitat, rules: Rules, colony: Colony) -> None:
    for cycle in range(rules.cycles):
        for word in range(len(colony.ants)):
            _replace(habitat, rules, colony, word, cycle)
            for place in range(rules.life):
                if colony.ants[word, place].mother != NOWHERE:
                    _move(habitat, rules, colony, colony.ants[word, place])
        _decay(habitat, rules, colony)


@_rule
def _uniform(colony: Colony) -> float:
    colony.random[0] += np.uint64(0x9E3779B97F4A7C15)
    return np.int64(_scramble(colony.random[0]) >> np.uint64(11)) * 2.0**-53


@_rule
def _draw(colony: Colony, count: int) -> int:
    """One of the first `count` weights' places, in proportion to them. `NOWHERE` if all are 0."""
    total = 0.0
    for place in range(count):
        total += colony.weights[place]
        colony.weights[place] = total
    point, passed = _uniform(colony) * total, 0
    for place in range(count):
        passed += colony.weights[place] <= point
    return passed if passed < count else NOWHERE


@_rule
def _replace(habitat: Habitat, rules: Rules, colony: Colony, word: int, cycle: int) -> None:
    """The word's oldest ant dies where it stands, and one of the word's nests may make another."""
    ant = colony.ants[word, cycle % rules.life]
    _unload(colony, ant, ant.node, 1.0)
    ant.mother = NOWHERE
    first, end = _children(habitat, len(habitat.gloss) + word)
    for nest in range(first, end):
        energy = colony.energy[nest]
        colony.weights[nest - first] = energy**rules.favour if energy >= 1 else 0.0
    chosen = _draw(colony, end - first)
    if chosen != NOWHERE and _uniform(colony) < birth_probability(colony.energy[first + chosen]):
        ant.mother = ant.node = ant.previous = first + chosen
        ant.language, ant.returning = (word + cycle) % len(habitat.similarity), False
        # The price of its birth stays with the ant, so that no energy is lost.
        colony.energy[ant.mother] -= 1
        ant.load = 1.0


@_rule
def _move(habitat: Habitat, rules: Rules, colony: Colony, ant: np.record) -> None:
    nests, node = len(habitat.gloss), ant.node
    if node < nests:
        target = _from_nest(habitat, rules, colony, ant)
    elif node < nests + len(colony.ants):
        target = _from_word(habitat, colony, ant)
    else:
        target = _from_branch(habitat, rules, colony, ant)
    if node < nests and target < nests:
        _mark_bridge(rules, colony, node, target)
        _mark_bridge(rules, colony, target, node)
    else:
        edge = min(node, target)
        colony.pheromone[edge] = min(colony.pheromone[edge] + rules.deposit, 1.0)
    ant.previous, ant.node = node, target
    if target == ant.mother:
        _unload(colony, ant, target, 1.0)
        ant.returning = False
    elif target >= nests:
        _forage(habitat, rules, colony, ant)


@_rule
def _from_nest(habitat: Habitat, rules: Rules, colony: Colony, ant: np.record) -> int:
    """Home over a bridge, after a gift to the friend; or onwards, over a bridge or up to the word."""
    nest = ant.node
    visiting = nest != ant.mother and ant.previous == habitat.parent[nest]
    # The choice of nest has already favoured the closest, so the bridge depends on the word as a whole.
    scent = _scent(habitat, ant, habitat.parent[nest])
    if visiting and _uniform(colony) < bridge_probability(scent, rules.reluctance):
        _unload(colony, ant, nest, rules.gift)
        return ant.mother
    for slot in range(rules.bridges):
        end, pheromone = colony.bridge_end[nest, slot], colony.bridge_pheromone[nest, slot]
        if ant.returning and end == ant.mother and pheromone > 0:
            return ant.mother
        onwards = (end != ant.previous) & (habitat.kind[end] != habitat.kind[ant.mother])
        colony.weights[slot] = rules.following * pheromone * onwards
    colony.weights[rules.bridges] = 1.0
    slot = _draw(colony, rules.bridges + 1)
    return colony.bridge_end[nest, slot] if 0 <= slot < rules.bridges else habitat.parent[nest]


@_rule
def _from_word(habitat: Habitat, colony: Colony, ant: np.record) -> int:
    """Down to a nest, chosen by its attraction, or up. It never enters another nest of its own lemma."""
    word = ant.node
    first, end = _children(habitat, word)
    if ant.returning and ant.previous > word and word == habitat.parent[ant.mother]:
        return ant.mother
    if ant.previous < word or habitat.kind[first] == habitat.kind[ant.mother]:
        return habitat.parent[word]
    for nest in range(first, end):
        similarity = _similarity(habitat, ant, habitat.gloss[nest])
        colony.weights[nest - first] = similarity * habitat.appeal[ant.language, nest]
    chosen = _draw(colony, end - first)
    return habitat.parent[word] if chosen == NOWHERE else first + chosen


@_rule
def _from_branch(habitat: Habitat, rules: Rules, colony: Colony, ant: np.record) -> int:
    """From a sentence or the text to any neighbour but the one that the ant came from."""
    node, parent = ant.node, habitat.parent[ant.node]
    first, end = _children(habitat, node)
    count, total = end - first + (parent != NOWHERE), 1e-12
    for place in range(count):
        neighbour = first + place if first + place < end else parent
        lure = _smell(habitat, rules, colony, ant, neighbour) if ant.returning else colony.energy[neighbour]
        colony.weights[place] = lure
        total += lure
    for place in range(count):
        upwards = first + place == end
        pheromone = colony.pheromone[node if upwards else first + place]
        weight = step_weight(colony.weights[place] / total, pheromone, ant.returning)
        onwards = (parent if upwards else first + place) != ant.previous
        colony.weights[place] = weight * onwards * (rules.roaming if upwards else 1.0)
    chosen = _draw(colony, count)
    if chosen == NOWHERE:
        return ant.previous
    return first + chosen if first + chosen < end else parent


@_rule
def _forage(habitat: Habitat, rules: Rules, colony: Colony, ant: np.record) -> None:
    """On a plain node the ant takes energy, may leave its odour, and may turn home."""
    taken = max(min(rules.bite, colony.energy[ant.node], rules.load - ant.load), 0.0)
    colony.energy[ant.node] -= taken
    ant.load += taken
    if _uniform(colony) < rules.odour_deposit:
        colony.odour[ant.node, int(_uniform(colony) * rules.odour_slots)] = habitat.gloss[ant.mother]
    ant.returning |= _uniform(colony) < ant.load / rules.load


@_rule
def _decay(habitat: Habitat, rules: Rules, colony: Colony) -> None:
    for node in range(len(colony.pheromone)):
        colony.pheromone[node] *= 1 - rules.evaporation
    for nest in range(len(habitat.gloss)):
        for slot in range(rules.bridges):
            left = colony.bridge_pheromone[nest, slot] * (1 - rules.evaporation)
            colony.bridge_pheromone[nest, slot] = left if left >= COLLAPSE * rules.deposit else 0.0
        upkeep = rules.upkeep * colony.energy[nest]
        colony.energy[nest] -= upkeep
        colony.energy[habitat.parent[nest]] += upkeep


@_rule
def _mark_bridge(rules: Rules, colony: Colony, nest: int, end: int) -> None:
    """Renew the nest's bridge to `end`, or build it in place of the faintest."""
    chosen, standing = 0, 0.0
    for slot in range(rules.bridges):
        if colony.bridge_end[nest, slot] == end:
            chosen, standing = slot, colony.bridge_pheromone[nest, slot]
            break
        if colony.bridge_pheromone[nest, slot] < colony.bridge_pheromone[nest, chosen]:
            chosen = slot
    colony.bridge_end[nest, chosen] = end
    colony.bridge_pheromone[nest, chosen] = min(standing + rules.deposit, 1.0)
    colony.befriended[nest] = True


@_rule
def _unload(colony: Colony, ant: np.record, node: int, share: float) -> None:
    given = share * ant.load
    colony.energy[node] += given
    ant.load -= given


@_rule
def _scent(habitat: Habitat, ant: np.record, node: int) -> float:
    return habitat.scent[ant.language, ant.mother, node - len(habitat.gloss)]


@_rule
def _smell(habitat: Habitat, rules: Rules, colony: Colony, ant: np.record, node: int) -> float:
    """A plain node smells of the nests below it, and of the ants that have passed."""
    smell = rules.scent * _scent(habitat, ant, node)
    for slot in range(colony.odour.shape[1]):
        if colony.odour[node, slot] != NOWHERE:
            smell += _similarity(habitat, ant, colony.odour[node, slot])
    return smell


@_rule
def _similarity(habitat: Habitat, ant: np.record, gloss: int) -> float:
    return habitat.similarity[ant.language, habitat.gloss[ant.mother], gloss]


@_rule
def _children(habitat: Habitat, node: int) -> tuple[int, int]:
    return habitat.child_starts[node], habitat.child_starts[node + 1]
