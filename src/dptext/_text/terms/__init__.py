"""Words to terms, phrases and aspects, under the user's lists."""
