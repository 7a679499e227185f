"""The results of games that people played at a real table, read from a spreadsheet."""
