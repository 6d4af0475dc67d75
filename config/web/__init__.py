"""The web server: waitress speaks HTTP, and on a campus gunicorn keeps several of it running."""
