"""From merged schemas to the shapes of the draft. `shaper` is the way in."""
