"""The functions that `ahpgen` exports. They join the layers below, and the commands call them."""
