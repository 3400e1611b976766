"""The books as an accounting program keeps them: balanced entries, on the client's subaccounts."""
