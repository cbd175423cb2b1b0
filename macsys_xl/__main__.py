"""`python -m macsys_xl`."""

from macsys_xl.cli.app import main

main()
