"""Reward functions for training a model, with the signatures of TRL and verl. They do not load the solver.

>>> trl_reward(["<answer>4*6</answer>", "<answer>4+6</answer>", "4*6"], nums=[[4, 6]] * 3, target=[24] * 3)
[1.0, 0.1, 0.0]
"""

from pipeline.rewards.reward import Reward, trl_reward, verl_score

__all__ = ["Reward", "trl_reward", "verl_score"]
