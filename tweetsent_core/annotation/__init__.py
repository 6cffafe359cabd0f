"""The labels that people give: sheets, the journal, audits, and the desk behind the labelling page."""
