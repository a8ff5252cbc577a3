"""What comes in from outside: tickets, and files of them."""
