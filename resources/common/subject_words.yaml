# Model-written. Which words could head a theme, and which are feelings, vague or names. Spaces part the words.
# After a change, run tools/learn_subjects.py, which learns from them to judge all other words.
subjects:
  en: >-
    account ads advert agent alarm allergy appointment assignments atm audio backup baggage bags balance
    bathroom battery bed beer bill billing blackout blender boarding booking breakfast broadband broken bug
    burger bus button cable call camera cancellation cancelled captions card cashback cashier charge charger
    check-in checkin checkout chicken cleaning coffee colour commission connection contract controls coupon
    courier course coverage crash crashes crew damaged data debt delay delayed delays delivery deposit design
    dirty discount doctor download driver electricity elevator email engine error exam expensive fabric fare
    fee fees fit font food fraud freeze freezes fridge fuel glitch graphics hacked headphones heating hold
    homework hospital housing installation instructor insurance interest interface internet invoice jacket
    keyboard lag laptop late layout leak lecture lessons levels lines loading loan location login lounge
    luggage maintenance manager maps mattress meal medicine menu miles missing mortgage mould noise
    notification nurse outage overbooked overcharged package packaging parcel parking password payment pest
    phone pin pizza platform playlist points police pollution pool portion potholes prescription price prices
    printer privacy quality queue receipt reception refund refunds rent repair reply reservation response
    returns rewards room router rude safety salad salary scam schedule school screen search seat seats
    security server service settings sewage shipping shoes shower signal size sizing slow smell sofa sound
    spam staff station stitching stock stolen storage strike subscription subtitles suitcase suitcases support
    surgery sync taste tax taxi teacher ticket tickets toilet towels tracking traffic train transfer update
    upgrade upgrades verification visa voucher wait waiter warranty water weather website wheelchair wifi
    zipper
  es: >-
    accidente actualización agua anuncios aparcamiento ascensor asiento atención auriculares autobús averías
    azafata baches basura batería baño bebida beca billete billetes bloqueo bolso búsqueda cajero calidad cama
    camarero cancelación cancelado cargos caro caída cita clave cobertura cobro cola colegio comida comisión
    conexión contraseña contrato corte cortes crédito cuenta cuota curso datos dañado demora desayuno
    descuento deuda devolución diseño embarque entrega envío equipaje error espera estación estafa factura
    facturación fallo fibra fraude garantía habitación hipoteca horario hospital huelga impuesto indemnización
    instalación intereses internet lento limpieza llamada luz maleta maletas metro médico nevera oferta pago
    pantalla paquete pedido personal piloto piscina policía portátil precio profesor préstamo publicidad
    puntos raciones receta reembolso repartidor reserva respuesta retraso retrasos robado robo ropa roto ruido
    sabor saldo seguimiento seguridad servicio señal subtítulos sucio sucursal sueldo talla tarifa tarjeta
    taxi teléfono toallas transferencia transporte tren técnico valija vivienda web zapatos
  id: >-
    admin air akun antrean antri antrian asuransi bagasi bahan baju balasan banjir baterai bau bayar bensin
    biaya bocor bpjs bunga bus cacat celana cicilan cs daftar denda desain diskon dokter ekspedisi error fitur
    gaji gangguan garansi gudang guru handuk harga hilang iklan internet jadwal jahitan jalan jaringan kabel
    kamar kardus kartu kasir kebersihan kelas kemasan kereta keterlambatan kirim kolam koper kotor kualitas
    kulkas kuota kurir lambat laptop layanan layar lelet lemot lift listrik login macet mahal makanan mati
    minuman notifikasi obat ongkir ongkos otp packing pajak paket parkir pecah pelayanan pemasangan pembayaran
    pencarian pengemasan pengembalian pengiriman penipuan penjual penyok petugas pinjaman poin polisi porsi
    potongan promo pulsa pupuk puskesmas rasa rekening resep resi respon retur rusak saldo sandi sarapan
    sekolah seller sepatu sinyal sobek sopir stasiun stok suara tagihan tampilan tarif teknisi telat tiket
    transaksi ukuran vaksin verifikasi warna wifi
feelings:
  en: >-
    abysmal addictive amazing angry annoying apology appalling appreciate awesome awful bad best better boring
    brilliant complain complaint congrats cool crap cute delightful disappointed disappointing disgrace
    disgusting dreadful easy enjoy excellent fabulous fail fantastic fast favorite fine free friendly
    frustrated frustrating fun funny furious glad good grateful great happy hate hated helpful hope horrible
    impressed inconvenience issue joke kudos like lol lousy love loved lovely loyal mess nice nightmare ok omg
    outrageous pathetic perfect pleased pointless poor problem recommend ridiculous rubbish sad satisfied
    shame shocking simple smooth sorry stupid sucked sucks superb terrible thank thanks trouble unacceptable
    unhappy upset useless waste wonderful worse worst worth wow wrong wtf
  es: >-
    asco bonito bueno contento decepción desastre encanta encantado enhorabuena estupendo excelente fatal
    felicidades feliz genial gracias gusta harto horrible imposible inconvenientes increíble indignante jaja
    lamentable malo malísimo maravilloso mejor mierda molesto ojalá penoso peor perfecto problema puto pésima
    pésimo queja reclamación reclamar reclamo recomiendo rápido suerte triste urgente vergonzoso vergüenza
  id: >-
    alhamdulillah aman aneh anjing anjir bangsat
    bagus baik bangga bersyukur bingung buruk cepat cocok enak hebat istimewa jelek
    jengkel kapok kecewa keluhan kendala keren kesal komplain lumayan maaf makasih malas mantap mantul marah
    masalah membantu memuaskan mengecewakan menyesal muak mudah nyaman oke ori parah payah puas ramah rapi
    rekomendasi ribet rugi sampah sebal sedih semangat semoga sempurna senang suka sukses susah terbaik tolol
    top wkwk
vague:
  en: >-
    able absolutely actually add afternoon airport already always amount answer anyone anything apparently
    asap ask asked asking attempt available away back basically believe big bit boss bottom bought brother
    business came care case chance change check come comes company completely constantly couple currently
    customer dad daughter day days decided definitely different direct due early else end evening everyone
    everything everytime expect expected experience fact family far february feel felt figure finally find
    first fix folks follow forget friday friend friends front gets getting give goes going gonna got guess guy
    guys half handle happen happened happens hear hello help hey hi home honestly hour hours hrs hundred
    husband idea info instead item june keep kids kind know lady last leave left let life line literally
    little long look looking looks lot made make makes man march matter maybe mean meant men million min
    minute minutes mom monday money month morning need needs new next night nothing number obviously old ones open
    option others part passengers people percent person piece place please plus point possible post pretty
    probably process product put rate ready reason receive received recently remember request resolve review
    right run said sat saturday saying says second see seem seems seen send sense sent seriously show side
    simply sister sit sitting situation somebody son soon sort speak star stars start stay stop stuff sunday
    suppose supposed sure take takes talk team tell thing think time times today told tomorrow tonight took
    top totally tried trip try trying tuesday turn tweet twice twitter understand use used user using version
    visit wanna want way week weekend went whatever whole wife wish woman wonder work working world year years
    yes yesterday
  es: >-
    acabo aeropuerto ahora algo alguien amigo arreglen avisar ayer ayuda ayudar año años
    banco bancos dinero plata buenas cambiar caso
    cliente compañía cosa creo dais dan dar decir deja dejar dice dicen diciembre dijeron dijo domingo día
    días ejemplo empresa enero entiendo enviar esperamos euros experiencia favor fecha forma gente gran hacen
    hacer hagan hice hijo hola hora horas hoy igual indica intentar junio lado lanza llegar llevar llevo lugar
    lunes madre mandar manera mano mañana mes meses millones minutos momento motivo mundo nada navidad
    necesito noche noticia nueva nuevo nunca número ofrece opción oye parece parte pasa pasajeros país persona
    piden poder poner presenta producto puede pueden puedo queda quiere quiero realmente saber sacar sale
    salir saludos seguir semana señora señores siempre sigo sigue siguen simplemente solución tarde tema tengo
    tiempo tiene tipo todo totalmente usar veces ver verdad vez vida viernes volver vuelve
  id: >-
    agak akhirnya alasan anak bagian banget bantu bapak barang baru beda beli benar besok bikin bilang bintang
    bisa buat bulan cara cek coba contoh dapat datang dibeli dipakai diterima ekspektasi gan ganti guna hal
    harap hari harusnya ibu ingin isi jam jelas jenis jujur juta kak kali kasih kata katanya kaya keadaan
    keluar kemarin kembali kirain kondisi lain langsung lihat malam mas masuk masyarakat mau mending menit
    minggu minta mohon mulai muncul official orang order padahal pagi pak pakai pengalaman perbaiki pernah
    pesanan pihak pikir pokoknya produk proses punya sabtu sampai sangat saran sekali sekarang selalu semua
    senin sesuai sesuatu siap solusi suruh tadi tahu tahun tanya teman terima ternyata terus tiba-tiba tolong
    udah ulang usah waktu
names:
  all: >-
    aa amazon america android argentina atlanta ba bandung barcelona bbva boston carlos chicago colombia
    dallas delta denver dfw easyjet españa europa facebook galaxy gojek google htc ib iberia indonesia jakarta
    jfk john jokowi lax london lufthansa madrid maria movistar méxico nyc ord paris pls prabowo ryanair
    samsung santander sfo shopee surabaya telkomsel texas tokopedia ur vodafone walmart xperia ya youtube
