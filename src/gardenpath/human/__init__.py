"""Human reading times: from a lab's own files to one tidy, pseudonymous table."""
