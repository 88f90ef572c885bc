"""What a store's runs show: verdicts, measures and statistics, as data."""
