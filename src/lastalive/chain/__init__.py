"""Write a game's rules once; get exact odds, a simulation and the transitions.

The rules are a plain function of a state, which is any hashable value. It returns one of

- an `End`, if the game is over in that state,
- the successors with their weights: a dict, or (successor, weight) pairs, which may repeat, or
- a `Choice` among successors, which its side makes as well as it can.

A successor is a state or an `End`. Weights are relative: they need not add up to one.

>>> def ruin(coins):
...     if coins in (0, 3):
...         return End("rich" if coins else "broke")
...     return {coins + 1: 1, coins - 1: 1}
>>> Chain(ruin, start=1).odds()
{'broke': Fraction(2, 3), 'rich': Fraction(1, 3)}
"""

from lastalive.chain._chain import Chain
from lastalive.chain._graph import NEVER, Choice, End

__all__ = ["NEVER", "Chain", "Choice", "End"]
