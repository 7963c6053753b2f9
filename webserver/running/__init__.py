"""Starting and operating the server's processes."""
