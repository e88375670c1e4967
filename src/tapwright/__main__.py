from tapwright.cli import main

raise SystemExit(main())
