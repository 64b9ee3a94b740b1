"""The evidence that a chapter's checks are right: `cardbook verify`."""
