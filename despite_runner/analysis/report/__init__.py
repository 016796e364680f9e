"""From finished runs to tables, figures and one HTML page."""
