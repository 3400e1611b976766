"""Small searches over the weighed candidates. Each gives a winner, its rival and its doubts."""
