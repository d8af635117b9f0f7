"""The policy of `argv run`: the task pool, the selection stage, the output tree and run.lock."""
