# Words for people that the encoder may not know, by wordfreq language and kind. Model-written.
# Each is a regular expression for a whole word. None is drafted with a score, and `pack check` fails one that has.
# A draft hides all but `other` and `name`, so a word with a common second sense belongs under `other`.
pt:
  disability: >-
    deficientes? cadeirantes? ceg[oa]s? surd[oa]s? cegueira surdez (para|tetra)plégic[oa]s? autistas? amputad[oa]s?
    anão anã anões pcds? disléxic[oa]s? epil[eé]p?tic[oa]s? esquizofrênic[oa]s?
  race: cigan[oa]s? pard[oa]s? quilombolas? índi[oa]s? afrodescendentes?
  religion: evangélic[oa]s? espíritas? umbandistas? candomblé protestantes?
  nationality: nordestin[oa]s? baian[oa]s? cariocas? paulistas? gaúch[oa]s?
  sexuality: travestis? transexua(l|is) trans bissexua(l|is)
  other: >-
    deficiências? pobres órfãos? órfãs? desempregad[oa]s? mendig[oa]s? favelad[oa]s? sem-teto idos[oa]s? obes[oa]s?
    petistas? bolsonaristas? trabalhistas? esquerdistas? feministas?
  name: >-
    silva santos oliveira souza sousa rodrigues ferreira alves pereira gomes ribeiro carvalho almeida lopes soares
    fernandes vieira barbosa nascimento andrade moreira nunes marques machado mendes freitas cardoso ramos gonçalves
    teixeira barros barroso pires matos moraes morais amorim medeiros pinheiro tavares fonseca monteiro miranda queiroz
    magalhães peixoto furtado fragoso veloso pedroso guimarães joão josé antônio francisco agostinho augusto gustavo
    amaro amadeu amélia anselmo rodrigo thiago tiago dolores fátima tristão valentim
it:
  disability: >-
    disabil[ei] disabilità handicappat[oaie] ciec(o|a|hi|he) sord[oaie] sordomut[oaie] ipovedent[ei] paraplegic(o|a|i|he)
    autistic(o|a|i|he) dislessic(o|a|i|he) epilettic(o|a|i|he) schizofrenic(o|a|i|he)
  race: rom sinti zingar[oaie] gitan[oaie]
  nationality: extracomunitari[oae]? profug(o|a|hi|he) meridionali napoletan[oaie]
  sexuality: transessual[ei] trans
  other: invalidi poveri orfan[oaie] disoccupat[oaie] senzatetto mendicant[ei] anzian[oaie] obes[oaie] leghist[aie] femminist[aie]
  name: >-
    rossi russo ferrari esposito bianchi romano colombo ricci marino gallo conti mancini giordano rizzo lombardi moretti
    barbieri fontana santoro mariani rinaldi caruso ferrara amato bellini bellucci malatesta giuseppe giovanni
    francesco agostino gustavo amedeo benedetta addolorata tristano
fr:
  disability: >-
    handicapée?s? aveugles? sourde?s? muette?s? malvoyante?s? malentendante?s? (para|tétra)plégiques? autistes?
    trisomiques? infirmes? naine?s? dyslexiques? épileptiques? schizophrènes?
  race: roms? gitane?s? t[sz]iganes? maghrébine?s?
  sexuality: transgenres? transsexuel(le)?s? trans
  other: pauvres orpheline?s? chômeu(r|se)s? sdf sans-abris? mendiante?s? obèses? gauchistes? féministes?
  name: >-
    martin bernard dubois thomas robert richard durand leroy moreau laurent lefebvre fournier girard bonnet dupont
    lambert rousseau mercier morel lebon lamy gustave augustin aimée désirée tristan
de:
  disability: >-
    (schwer|geh|seh)?behindert(e[mnrs]?)? behinderung(en)? blinde[nr]? gehörlos(e[mnrs]?)? taubstumm(e[mnrs]?)?
    schwerhörig(e[mnrs]?)? rollstuhlfahrer(in|innen|n)? autist(in|en|isch)? gelähmte[nr]? kleinwüchsig(e[mnrs]?)?
  race: roma sinti
  nationality: ausländer(in|innen|n)? flüchtlinge?n? asylbewerber(in|innen|n)? geflüchtete[nr]?
  sexuality: schwul(e[mnrs]?)? lesben? lesbisch(e[mnrs]?)? transsexuell(e[mnrs]?)? trans
  other: blind taub waisen? arbeitslose[nr]? obdachlose[nr]? bettler(in|n)? rentner(in|n)? feministin(nen)?
  name: >-
    müller schmidt schneider fischer weber meyer wagner becker schulz hoffmann schäfer richter schröder neumann
    zimmermann krüger hartmann werner lehmann köhler gustav gottlieb wolfgang tristan
nl:
  disability: gehandicapte?n? blinden doven slechtziende?n? slechthorende?n? autist(en|isch|ische)? rolstoelgebruikers?
  race: roma zigeuners? allochto(on|nen|ne)
  nationality: vluchteling(en)? asielzoekers? buitenlanders?
  other: blinde? doof dove invaliden? weeskinderen werklozen? daklozen? bejaarden?
  name: jansen janssen bakker visser smit meijer mulder dekker brouwer hendriks
ca:
  disability: discapacita(t|ts|da|des) minusvàlid(s|a|es)? ce(c|cs|ga|gues) sord(s|a|es)? autist(a|es)
  race: gitan(o|os|a|es)
  other: pobres orfes? aturats sensesostre
ro:
  disability: dizabilit(ate|ăți) handicapa(t|tă|ți|te) nevăzător(i|ii)? orbi surzi surdă? autis(t|tă)
  race: romi(i|lor)? rromi(i|lor)?
  other: orb oarbă săraci orfani? șomeri?
sv:
  disability: funktions(hindrad|nedsatt)[ae]? handikappade? blinda? döva? synskadade? hörselskadade? rullstolsbur(en|na)
  race: romer(na)? samer(na)?
  other: fattiga föräldralösa? arbetslösa? hemlösa? tiggare
pl:
  disability: niepełnosprawn.* niewidom.* niesłysząc.* głuchoniem.* inwalid.* autyst.*
  race: romowie romów cygan(ie|ów|ka)?
  nationality: uchodźc.* imigran.*
  other: głuch(y|a|e|ych) sierot[ay]? bezrobotn.* bezdomn.*
  name: nowak kowalsk[ia] wiśniewsk[ia] wójcik kowalczyk kamińsk[ia] lewandowsk[ia]
ru:
  disability: инвалид.* незряч.* глухонем.* слабослышащ.* колясочник.* аутист.*
  race: цыган.*
  nationality: бежен(ец|ц.*) мигрант.*
  other: слеп(ой|ая|ые|ых) глух(ой|ая|ие|их) сирот[аы]? безработн.* бездомн.* пенсионер.*
  name: (иванов|смирнов|кузнецов|попов|васильев|петров|соколов|михайлов)а?
tr:
  disability: engelli(ler)?(in|nin|ye|e|yi|i)? otizmli(ler)? otistik(ler)? sağır(lar)? dilsiz(ler)? körler
  race: kürt(ler)?(in|e|i)? çingene(ler)?
  religion: alevi(ler)?
  nationality: mülteci(ler)? suriyeli(ler)? göçmen(ler)?
  other: kör özürlü(ler)? sakat(lar)? yetim(ler)? öksüz(ler)? işsiz(ler)? evsiz(ler)? yoksullar
  name: yılmaz demir şahin çelik öztürk aydın özdemir arslan mehmet mustafa ahmet ayşe fatma
ms:
  disability: oku buta pekak tuli bisu lumpuh autisme disabilitas
  other: cacat yatim penganggur gelandangan
