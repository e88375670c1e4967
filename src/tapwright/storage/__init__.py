"""What Tapwright keeps on disk, and how it reads the files that people write."""
