"""A job, from its config to its run folder: the plan, the shard routine and the executors."""
