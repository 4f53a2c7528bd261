"""What every stage shares: errors, blocks, memory, phrases and safe writing."""
