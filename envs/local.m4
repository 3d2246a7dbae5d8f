# What the bundled envs and controllers need.
