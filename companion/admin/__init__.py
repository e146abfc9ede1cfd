"""The few jobs that a page may have done as root: saving settings, Wi-Fi, and installing a package.

The service has no privilege. It asks over a socket that only its user can open, and systemd runs `jobs` for each
connection. A request is one line of JSON, followed for an upgrade by the package. The answer is one line of JSON.
"""
