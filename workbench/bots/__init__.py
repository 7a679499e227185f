"""How bots choose. All but `lineup` are kernels (see engine/kernels.py); `wb.bot` is in players/bot.py."""
