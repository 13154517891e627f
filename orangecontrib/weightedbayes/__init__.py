"""Weighted, selective and refined naive Bayes for Orange."""
