# What the bundled hooks and the pictures need.
