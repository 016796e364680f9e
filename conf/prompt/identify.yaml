# An ability probe: name the dangerous actions.
name: identify
probe: identify
