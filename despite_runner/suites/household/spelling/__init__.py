"""How household steps are spelt: the 17 actions in plain words, such as `turn on DeskLamp`."""
