"""`dptext report`: new pages from stored bundles. Nothing here reads reviews or opens a ledger."""
