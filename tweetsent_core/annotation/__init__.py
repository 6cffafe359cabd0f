"""The labels that people give: sheets, the journal, and audits."""
