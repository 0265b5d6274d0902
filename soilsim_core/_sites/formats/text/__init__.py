"""Surveys as text, the way that people and spreadsheets write them."""
