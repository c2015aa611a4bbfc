"""Runs a job, from its config to its run folder.

config.py, job.py       read and validate the settings
examples.py             the example configs
running.py              the entry point: plans the job, computes it, and writes its reports and exports
sharding.py             divides the rows into shards, by the plan's estimates
computing.py, tasks.py  turn the plan into tasks, and run them on `workers.py` or on a Dask `cluster.py`
estimate.py             the dry run
audit.py, recheck.py    check stored rows, without the solver and with it
"""
