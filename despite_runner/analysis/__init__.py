"""From episode records to rates, tables and figures."""
