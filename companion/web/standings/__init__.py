"""The standings: games played, games won and points, by avatar, as a page and as CSV."""
