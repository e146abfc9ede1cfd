"""The table in virtual time: simulated hardware under the real station."""
